;redcode-88
;name Sentry
;strategy Scanner: drops SPL and JMP on whatever it sees, then clears the core.
;show source
;assert CORESIZE == 8000

step    equ     2990                    ; a multiple of 10
hits    equ     12

look    add     #step, eye
eye     jmz     look, step
        mov     loop, @eye
        mov     stun, <eye
        add     #1, eye
        djn     look, #hits
stun    spl     0, <-20
        mov     bomb, <-10
loop    jmp     -1
bomb    dat     <-21, <-21
        end     eye
