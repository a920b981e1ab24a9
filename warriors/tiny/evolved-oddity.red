;redcode-diversity
;name Oddity
;strategy Evolved by `corehill evolve` from random code, for its discriminant.
;show source
;assert CORESIZE == 800

       ORG      START
START  SPL.I  #   110, *  -194
       MOV.F  #   378, {   136
       DJN.X  #    -4, <     2
       SPL.I  #   339, *   -51
       SNE.B  {   -47, @   302
