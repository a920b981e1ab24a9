;redcode-94nop
;name Broadsheet
;strategy Paper: eight processes copy it to three places at once, and drop bombs between.
;show source
;assert CORESIZE == 8000
;tune near 1..7999
;tune far 1..7999
;tune last 1..7999
;tune aim 1..7999

near    equ     2216
far     equ     3554
last    equ     5923
aim     equ     771

start   spl     1
        spl     1
        spl     1
front   spl     @0, near
        mov.i   }front, >front
middle  spl     @0, far
        mov.i   }middle, >middle
        mov.i   bomb, >aim
        mov.i   {middle, <back
back    jmp     @0, last
bomb    dat     <2667, <5334            ; also breaks three-point imps
        end     start
