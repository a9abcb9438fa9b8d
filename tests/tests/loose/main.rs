//! Ordinary audio files, each as a bank of one track.

mod command;
mod damage;
mod flac;
mod marks;
mod mp3;
mod ogg;
mod playing;
mod rig;
mod samples;
mod tools;
mod wav;
