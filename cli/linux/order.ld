/* Linux maps a program 64 KiB at a time, as it first runs each part. With the code of a game's start side by
   side, and then that of its turns, a game starts sooner and stays smaller.

   A function goes where its mangled name first matches. One that matches nothing stays where it was, so a
   pattern that goes stale costs only time. `perf record -e page-faults -c 1` shows what a start touches. */
SECTIONS {
  /* The compiler folds equal functions into one, under the name of any crate that has a copy. */
  .text.folded : { *(.text.*8grow_one* .text.*13simd_contains* .text.*9drop_glue*2io5error5ErrorEEC*) }
  .text.start : {
    *crt1.o(.text) *crtbegin*.o(.text)

    /* The command */
    *(.text.main .text.*4advc3run .text.*10start_heap .text.*5Story7program .text.*10load_image)
    *(.text.*4Play3run .text.*7Sitting* .text.*4Pipe* .text.*4Disk*5serve* .text.*4advc7session*4Turn*)
    *(.text.*8new_game .text.*10push_plain .text.*4text7compose .text.*13has_extension)

    /* Loading */
    *(.text.*advc_vm5image4file* .text.*advc_vm5image4rows* .text.*advc_vm6verify* .text.*advc_vm7program7exports*)
    *(.text.*7Program4read .text.*7Program6verify .text.*7Program9signature .text.*7Strings3get)
    *(.text._RINv[XY]*Deserializ*advc_vm* .text.*bincode*6Decode*advc_vm* .text.*bincode6varint15decode*)
    *(.text.*8RawTable*advc_vm5image4Type* .text.*5Chain*advc_vm5image* .text.*13FlattenCompat*advc_vm*)

    /* The opening */
    *(.text.*4Game3new .text.*4Game5start .text.*4game4host*6mirror .text.*4game7history* .text.*7matcher7binding*)
    *(.text*._RNv*advc_vm5store* .text*._RNv*advc_vm5steps* .text.*advc_vm6native* .text.*advc_vm6markup*)
    *(.text.*11interpreter3runu* .text.*7Machine3runu* .text.*5State7perform .text.*5State4push .text.*5stack4grow)
    *(.text.*7machine4text* .text.*7machine6output* .text.*7machine7natives* .text.*12trim_matches*advc_vm*)

    /* Libraries */
    *(.text.*___rustc* .text.*11RawVecInner* .text.*crc32fast* .text.*std_detect* .text.*9core_arch*)
    *(.text.*11encoding_rs*7Decoder* .text.*6String9from_utf8 .text.*6String*9write_str* .text._RNv*5alloc3stre*)
    *(.text._RNv*4core3str* .text.*4core3fmt5write .text.*12pad_integral* .text._RNv*4core3fmt3num* .text.*5slice6memchr*)
    *(.text._RNv*3std2fs* .text._RNv*3std3sys2fs* .text._RNv*3std4path*10Components* .text.*3std3sys4args*)
    *(.text.*3std2io5stdio* .text.*3std3sys5stdio* .text.*3std3sys6random* .text.*4Once* .text.*8OnceLock*)
  }
  .text.tools : { *(.text.*advc_compiler* .text.*advc_solver* .text.*advc_vm4save*) }
  .text.turns : { *(.text.*advc_vm*) }
} INSERT AFTER .text;
