# Doxygen's input filter. It spells out two conventions of the headers:
#  - The comment that opens a file describes the file, and one at the end of a member's line describes the member.
#  - A member such as `project`, `save` or `seed` means the same in every part, unless its own comment
#    says more. Those meanings are listed here, once.
BEGIN {
  input = " Throws `InputError` for "
  meaning["tag"] = "What a model file records of this part."
  meaning["name"] = "The name under which it is known in model files."
  meaning["save"] = "Writes it. See `Writer`."
  meaning["load"] = "Reads what `save` wrote. Throws `FileError` if that is damaged."
  meaning["fit"] = "Learns a model, and leaves the recipe as it is." input "options out of range, and data that does not suit it."
  meaning["fit_and_project"] = "`fit`, with the coordinates of the training samples."
  meaning["filter"] = "The filtered image: see `ImageFilter`." input "options out of range."
  meaning["describe"] = "The image's vector: see `Descriptor`." input "options that do not suit the image."
  meaning["dimension"] = "How many coordinates a sample gets."
  meaning["project"] = "The coordinates of each sample: see `SubspaceModel`." input "a wrong shape, or a value that is not finite."
  meaning["predict"] = "The target for each input: see `Regressor`." input "a wrong length, or a value that is not finite."
  meaning["assign"] = "The cluster of each sample: see `Clusterer`." input "a wrong length, or a value that is not finite."
  meaning["centres"] = "One in each column."
  meaning["people"] = "How many people are enrolled."
  meaning["enrol"] = "Adds each sample to the person of its label: see `TemplateStore`." input "bad samples or labels."
  meaning["forget"] = "Erases a person, and moves those after them down: see `TemplateStore`."
  meaning["revise"] = "Erases some of a person's templates, or gives them to another: see `Revision`."
  meaning["score"] = "A row for each person and a column for each probe: see `TemplateStore`."
  meaning["scores"] = "A row for each template and a column for each probe. Larger is more alike."
  meaning["prepare"] = "Brings templates and probes to the form that `scores` takes."
  meaning["best_beyond"] = "The best score of prepared samples that are further apart than this."
  meaning["fitted"] = "Whether the metric derives from training samples."
  meaning["perfect_score"] = meaning["score_anchors"] = meaning["calibratable"] = "See `MatcherTraits`."
  meaning["top_k"] = meaning["score_of"] = "Part of `score`: see `MatcherTraits`."
  meaning["affine"] = "See `Affine`."
  meaning["detect"] = "The faces in the image: see `Detector`."
  meaning["pipeline"] = "The stages, with these options."
  meaning["kind"] = meaning["encoder"] = meaning["embeddings"] = meaning["learns"] = meaning["match"] = meaning["thresholds"] = meaning["set_floors"] = "See `AnyModel`."
  meaning["seed"] = "Equal seeds give equal results."
  meaning["progress"] = "See `OnProgress`."
  meaning["notify"] = "See `OnNote`."
  meaning["stop"] = "The work throws `Cancelled` soon after a stop is requested."
  meaning["x"] = "To the right."
  meaning["y"] = "Downwards."
  meaning["width"] = "Across."
  meaning["height"] = "Down."
  meaning["operator=="] = "Member by member."
  meaning["operator<<"] = "Prints it for people to read."
}

FNR == 1 { opening = 1; print "/// \\file" }
opening && /^\/\// { sub(/^\/\//, "///"); print; next }
{ opening = 0 }

/^ *\/\/\/ / { commented = 1; print; next }
/^ *(template <|requires[ (])/ && !/;$/ { held = held $0 "\n"; next }

/^  [^ })]/ && !commented && !/\/\/\/</ && !sub(/  \/\/ /, "  ///< ") {
  member = $0
  if (!sub(/\(.*/, "", member)) sub(/( =|[{;]).*/, "", member)
  sub(/.*[ &*]/, "", member)
  if (member in meaning) printf "/** %s */", meaning[member]
  else if (FILENAME ~ /\/recipes\// && /^  [A-Za-z].*[;,]$/) printf "/** The options of this stage. */"
}
/^[A-Z][A-Za-z]*\(.*\) -> / && !commented { printf "/** Deduces the types of its parts. */" }
{ print held $0; held = ""; commented = 0 }
