;redcode-94nop
;name Ambush
;strategy Oneshot: scans until it first sees something, then wipes from there, with SPLs and then DATs.
;show source
;assert CORESIZE == 8000
;tune step 1..7999
;tune gap 2..400
;tune first 1..7999

step    equ     -18
gap     equ     9
first   equ     7700

gate    dat     first+gap, first
        dat     0, 0
look    add.f   stride, gate
start   sne.i   *gate, @gate
        djn.f   look, <-100
        mov.a   #stun-gate, gate
stride  spl     #step, step
wipe    mov.i   *gate, >gate            ; a lap ends on the gate, and the bomb that lands there names the next
        mov.i   *gate, >gate
        djn.f   wipe, }stride
kill    dat     kill-gate, stun-gate+2
stun    spl     #kill-gate, stun-gate+2
        end     start
