;redcode-tiny
;name Weathervane
;strategy P-switcher: plays stone or paper, and changes over after each loss.
;show source
;assert CORESIZE == 800

step    equ     285
hop     equ     188
skip    equ     429
memory  equ     7                       ; its cell of P-space

result  ldp.ab  #0, #0
choice  ldp.ab  #memory, #0
        jmn.b   keep, result
        add.ab  #1, choice
keep    mod.ab  #2, choice              ; right even if an enemy has written there
        stp.b   choice, #memory
        jmz.b   stone, choice

        spl     1
        spl     1
front   spl     @0, hop
        mov.i   }front, >front
        mov.i   {front, <back
back    djn.f   @0, skip

stone   spl     #0, 0
throw   mov.i   bomb, bomb
        add.ab  #step, throw
        djn.f   throw, <-60
bomb    dat     >-1, >1
        end     result
