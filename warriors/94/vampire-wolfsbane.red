;redcode-94nop
;name Wolfsbane
;strategy Vampire: its bombs are jumps into a pit, where the victims split until they can do nothing. Then it clears.
;show source
;assert CORESIZE == 8000

step    equ     2936                    ; a multiple of 8: the bites fall on the two holes
bites   equ     999

gate    dat     0, last+2
fang    jmp     pit-hole, hole          ; A leads to the pit from wherever B puts it
hole    dat     0, 0
aim     add.f   stride, fang
        mov.i   fang, @fang
        djn     aim, #bites
stride  spl     #-step, step
wipe    mov.i   bomb, >gate
        djn.f   wipe, >gate
bomb    dat     -1, last-gate+2
        dat     0, 0
pit     spl     #0, 0
last    jmp     pit
        end     aim
