#pragma once

#include <cstddef>
#include <cstdint>

// Between the engine, as WebAssembly, and harness/web/playground/machine.ts. Texts are JSON, and
// end in a NUL.
extern "C" {

/// News of the command, as in LabRun::news.
void page_tell(const char* news);
/// Has python/browser.py take on a user's file. Returns false if Python is not loaded yet.
bool page_start_python(const char* orders);
/// The answer comes through locus_answer_room, and what is printed through locus_print_room.
void page_ask_python(std::uint32_t host, std::uint32_t speaker, const char* request,
                     std::size_t size);
void page_end_python(std::uint32_t host);

/// Carries out a request: what harness/web/lab/client.ts calls a Setup, or the `words` of a command
/// line. Its files are in the working folder.
void locus_serve(const char* request);
/// For the page's menus.
const char* locus_menus();
/// The sources of the Python package.
const char* locus_python_package();
/// These say where so many bytes are to be put.
char* locus_answer_room(std::size_t size);
char* locus_print_room(std::size_t size);
}
