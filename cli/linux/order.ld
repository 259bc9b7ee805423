/* Linux maps a program 64 KiB at a time, as it first runs each part. With the code of a game's start side by
   side, and then that of its turns, a game starts sooner and stays smaller.

   A function goes where its mangled name first matches. One that matches nothing stays where it was. */
SECTIONS {
  .text.tools : {
    *(.text.*advc_compiler* .text.*advc_solver* .text.*advc_syntax* .text.*advc_lsp*)
    *(.text.*advc_vm4save* .text.*4play8terminal* .text.*4play5watch*)
  }
  .text.turns : { *(.text.*advc_vm7matcher*) }
  .text.start : {
    *(.text.*advc_vm* .text.*crc32fast* .text.*encoding_rs*)
    *(.text.main .text.*4advc3run .text.*4advc4play* .text.*4advc7session* .text.*4advc5story*)
    *(.text.*4advc5files* .text.*4advc5linux* .text.*4advc4text*)
    *(.text.*___rustc* .text.*std_detect* .text.*7raw_vec* .text.*5alloc3str* .text.*5alloc6string*)
    *(.text.*3std2fs* .text.*3std2io* .text.*3std3sys* .text.*3std4path* .text.*3std4sync* .text.*3std6thread*)
    *(.text.*4core3fmt* .text.*4core3str* .text.*9core_arch* .text.*6memchr* .text.*2io5error*)
  }
} INSERT AFTER .text;
