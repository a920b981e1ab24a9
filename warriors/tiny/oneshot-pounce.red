;redcode-tiny
;name Pounce
;strategy Oneshot: scans until it first sees something, then wipes from there, with SPLs and then DATs.
;show source
;assert CORESIZE == 800
;tune step 1..799
;tune gap 2..40
;tune first 1..799

step    equ     -36
gap     equ     18
first   equ     380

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
