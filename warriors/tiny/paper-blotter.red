;redcode-tiny
;name Blotter
;strategy Paper: eight processes copy it to three places at once, and drop bombs between.
;show source
;assert CORESIZE == 800
;tune near 1..799
;tune far 1..799
;tune last 1..799
;tune aim 1..799

near    equ     216
far     equ     354
last    equ     523
aim     equ     71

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
bomb    dat     <267, <534              ; also breaks three-point imps
        end     start
