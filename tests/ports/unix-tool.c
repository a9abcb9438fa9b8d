// A Windows program that runs the Unix program TOOL, so that tests under Wine can encode and decode
// with the same tools as on Linux. Wine can start a Unix program by itself, but gives neither its
// output nor its status.

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

typedef LONG WINAPI Spawn(char *const arguments[], int wait);
typedef char *CDECL UnixPath(const WCHAR *path);

static void *wine_function(const char *library, const char *name) {
    return (void *)GetProcAddress(GetModuleHandleA(library), name);
}

static char *unix_path(const char *path) {
    WCHAR wide[MAX_PATH];
    MultiByteToWideChar(CP_ACP, 0, path, -1, wide, MAX_PATH);
    return ((UnixPath *)wine_function("kernel32", "wine_get_unix_file_name"))(wide);
}

static void move_to_stream(const char *path, FILE *stream) {
    char bytes[65536];
    FILE *file = fopen(path, "rb");
    _setmode(_fileno(stream), _O_BINARY);
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file));) fwrite(bytes, 1, count, stream);
    fclose(file);
    remove(path);
}

int main(int argc, char **argv) {
    // Wine's pipes are not Unix pipes, so the tool's output goes through files.
    char folder[MAX_PATH], out[MAX_PATH], err[MAX_PATH];
    GetTempPathA(MAX_PATH, folder);
    GetTempFileNameA(folder, "out", 0, out);
    GetTempFileNameA(folder, "err", 0, err);

    char *script = "out=$0 err=$1; shift; exec " TOOL " \"$@\" </dev/null >\"$out\" 2>\"$err\"";
    char *shell[] = {"/bin/sh", "-c", script, unix_path(out), unix_path(err)};
    size_t count = sizeof shell / sizeof *shell;
    char **arguments = memcpy(calloc(count + argc, sizeof *arguments), shell, sizeof shell);
    for (int n = 1; n < argc; n++) {
        BOOL has_drive = argv[n][0] && argv[n][1] == ':' && argv[n][2] == '\\';
        arguments[count++] = has_drive ? unix_path(argv[n]) : argv[n];
    }
    LONG status = ((Spawn *)wine_function("ntdll", "__wine_unix_spawnvp"))(arguments, TRUE);
    move_to_stream(out, stdout);
    move_to_stream(err, stderr);
    return status;
}
