;redcode-94nop
;name Snowdrift
;strategy Clear: moves house first, so that quickscans and scanners find only what it left behind.
;show source
;assert CORESIZE == 8000
;tune away 200..7800
;tune first 20..7900

away    equ     3000
first   equ     200

start   mov.i   gate, gate+away
        mov.i   bomb, bomb+away
        mov.i   top, top+away
        mov.i   wipe, wipe+away
        mov.i   last, last+away
        jmp     top+away
gate    dat     0, first
        dat     0, 0
bomb    dat     -1, last-gate+1         ; landing on the gate, it sends the next lap past the code
        dat     0, 0
top     spl     #0, 0
wipe    mov.i   bomb, >gate
last    djn.f   wipe, >gate
        end     start
