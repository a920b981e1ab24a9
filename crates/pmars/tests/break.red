nop 0
nop 0
;break
jmp 0
