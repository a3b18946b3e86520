# Run by locus_embed: writes the bytes of `file` to `source` as the function `name`.
file(READ ${file} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${source} "#include <string_view>
namespace locus::embedded {
std::string_view ${name}() {
  static constexpr char bytes[] = \"${bytes}\";
  return {bytes, sizeof bytes - 1};
}
}
")
