# The main job, with no shell, on paths and names in several scripts:
#   cmake -DPROGRAM=... -DSAMPLES=... [-DEMULATOR=...] -P first_run.cmake
set(folder "${CMAKE_CURRENT_BINARY_DIR}/first run Фото")
file(REMOVE_RECURSE "${folder}")
file(MAKE_DIRECTORY "${folder}")

function(expect words)
  execute_process(COMMAND ${EMULATOR} ${ARGN} WORKING_DIRECTORY "${folder}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT status EQUAL 0 OR NOT said MATCHES "${words}")
    message(FATAL_ERROR "${ARGN} gave status ${status} and, in place of \"${words}\":\n${said}")
  endif()
endfunction()

expect(".*" ${SAMPLES} s)
file(RENAME "${folder}/s/staff/synthetic-0" "${folder}/s/staff/张伟")
file(RENAME "${folder}/s/staff/张伟/0.png" "${folder}/صورة.png")
expect("5 people" ${PROGRAM} train s/staff -o 模型.lmt)
expect("张伟" ${PROGRAM} identify 模型.lmt صورة.png --draw результат)
expect("renamed" ${PROGRAM} rename 模型.lmt 张伟 "Zoë 李")
expect("^match" ${PROGRAM} verify 模型.lmt "Zoë 李" صورة.png)
execute_process(COMMAND ${EMULATOR} ${PROGRAM} embed "${folder}/صورة.png" --json OUTPUT_FILE "${folder}/向量.json")
expect("enrolled" ${PROGRAM} enrol "${folder}/new.lmt" Ada --vectors 向量.json)
if(NOT EXISTS "${folder}/результат/صورة.faces.png")
  message(FATAL_ERROR "--draw wrote no image of the expected name")
endif()
file(REMOVE_RECURSE "${folder}")
