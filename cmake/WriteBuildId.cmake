# Run with `cmake -P`. Writes TEMPLATE to OUTPUT, with BUILD_ID set to a digest of LLVM_VERSION and of the source files
# that the file LIST names.

file(STRINGS "${LIST}" sources ENCODING UTF-8)
set(digests "${LLVM_VERSION}")
foreach(source IN LISTS sources)
  file(SHA256 "${source}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 16 BUILD_ID)
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
