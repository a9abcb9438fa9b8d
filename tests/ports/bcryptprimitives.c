// Rust's standard library takes random numbers from this DLL. Windows 10 has it, and Wine 8.0 does
// not.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
