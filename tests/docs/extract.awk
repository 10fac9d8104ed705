# Joins the C++ blocks of Markdown pages into one file. A block that defines a type or main stands in a namespace,
# and any other in a function, where it can use the names of context.hpp. One that needs a missing library is left out.
BEGIN { print "#include \"context.hpp\"" }
/^```cpp/ { inside = 1; includes = ""; code = "#line " FNR + 1 " \"" FILENAME "\"\n"; next }
inside && /^```/ {
  inside = 0
  print "#if " (code ~ /lm::mpi/ ? "__has_include(<mpi.h>)" : code ~ /cv::/ ? "__has_include(<opencv2/core.hpp>)" : \
                code ~ /Simulated/ ? "__has_include(\"LineamentCore.h\")" : 1)
  print includes (code ~ /\n(struct|int main)/ ? "namespace block_" ++blocks " {" : "void block_" ++blocks "() {")
  print code "}\n#endif"
}
inside && /^#include/ { includes = includes $0 "\n"; $0 = "" }
inside { code = code $0 "\n" }
