; Numbers with 80 bits, which wide.py describes. They are passed as doubles are, and are cut off
; rather than rounded. In registers, a mantissa is DX:CX:BX:AX:DI and the exponent is BP.

EXPONENT equ 10
SIGN equ 12

data wide_sign                      ; of the result
    resw 1
wide_point: resw 5
wide_sum: resw 5
wide_work: resw 20

routine wide_copy(si, di)
    push ds
    pop es
    mov cx, 7
    rep movsw
    ret

routine wide_load                   ; the mantissa at SI
    mov di, [si]
    mov ax, [si+2]
    mov bx, [si+4]
    mov cx, [si+6]
    mov dx, [si+8]
    ret

routine wide_store
    mov [si], di
    mov [si+2], ax
    mov [si+4], bx
    mov [si+6], cx
    mov [si+8], dx
    ret

; Loads the mantissa at SI, shifted right by BP bits.
routine wide_load_shifted
    call wide_load
    cmp bp, 80
    jbe .word
    mov bp, 80
.word:
    sub bp, 16
    jb .bits
    xchg ax, di
    xchg ax, bx
    mov bx, cx
    mov cx, dx
    xor dx, dx
    jmp .word
.bits:
    and bp, 15
    jz .done
.bit:
    shr dx, 1
    rcr cx, 1
    rcr bx, 1
    rcr ax, 1
    rcr di, 1
    dec bp
    jnz .bit
.done:
    ret

; Ends an operation. It is jumped to, with the result's address pushed.
routine wide_pack
    test dx, dx
    js .store
    jnz .bit
    mov dx, cx
    or dx, bx
    or dx, ax
    or dx, di
    jz .zero
    mov dx, cx
    mov cx, bx
    xchg ax, bx
    xchg ax, di
    xor di, di
    sub bp, 16
    jmp wide_pack
.zero:
    mov bp, -0x3000
    mov [wide_sign], dx
    jmp .store
.bit:
    dec bp
    shl di, 1
    rcl ax, 1
    rcl bx, 1
    rcl cx, 1
    adc dx, dx
    jns .bit
.store:
    pop si
    call wide_store
    mov [si+EXPONENT], bp
    mov ax, [wide_sign]
    and ax, 0x8000
    mov [si+SIGN], ax
    ret

routine widened(si, di)
    push di
    mov ax, [si+6]
    mov [wide_sign], ax
    call float_unpack
    cmp bp, 0x7FF
    jne .finite
    mov bp, 0x1400
.finite:
    sub bp, 1023 - 4
    xor di, di
    jmp wide_pack

routine narrowed(si, di)
    push di
    call wide_load
    mov bp, [si+EXPONENT]
    add bp, 1023 - 4
    mov si, [si+SIGN]
    test di, di
    jz float_pack
    or al, 1
    jmp float_pack

routine wide_scaled(si, bp, di)
    push di
    mov ax, [si+SIGN]
    mov [wide_sign], ax
    add bp, [si+EXPONENT]
    call wide_load
    jmp wide_pack

; Negates the mantissa, but leaves the last step to whatever adds the carry.
routine wide_invert
    not di
    not ax
    not bx
    not cx
    not dx
    stc
    ret

routine wide_accumulate             ; adds the mantissa at SI, and the carry
    adc di, [si]
    adc ax, [si+2]
    adc bx, [si+4]
    adc cx, [si+6]
    adc dx, [si+8]
    ret

routine wide_subtract(si, di, bx)
    mov dx, 0x8000
    jmp wide_combine

routine wide_add(si, di, bx)
    xor dx, dx
wide_combine:
    push bx
    mov ax, [si+SIGN]
    xor dx, [di+SIGN]
    mov bp, [di+EXPONENT]
    sub bp, [si+EXPONENT]
    jge .ordered
    neg bp
    xchg si, di
    xchg ax, dx
.ordered:                           ; the larger exponent is at DI, with sign DX
    mov [wide_sign], dx
    xor ax, dx
    push ax
    push di
    call wide_load_shifted
    pop si
    pop bp
    test bp, bp
    mov bp, [si+EXPONENT]
    js .opposite
    call wide_accumulate
    jnc wide_pack
    rcr dx, 1
    rcr cx, 1
    rcr bx, 1
    rcr ax, 1
    rcr di, 1
    inc bp
    jmp wide_pack
.opposite:
    call wide_invert
    call wide_accumulate
    jc wide_pack
    not word [wide_sign]
    call wide_invert
    adc di, 0
    adc ax, 0
    adc bx, 0
    adc cx, 0
    adc dx, 0
    jmp wide_pack

; Adds BP times the CX words at SI to those at DI, and stores the carry after them.
routine wide_row
    xor bx, bx
.next:
    lodsw
    mul bp
    add ax, bx
    adc dx, 0
    add [di], ax
    adc dx, 0
    mov bx, dx
    inc di
    inc di
    loop .next
    mov [di], bx
    ret

; Multiplies the mantissas at SI and DI as fractions. Leaving out the lowest ten of the 25
; products costs only two bits.
routine wide_product
    xor cx, cx
    mov [wide_work], cx
    add si, 10
.row:
    inc cx
    dec si
    dec si
    push si
    push di
    push cx
    mov bp, [di]
    mov di, wide_work
    call wide_row
    pop cx
    pop di
    pop si
    inc di
    inc di
    cmp cx, 5
    jb .row
    mov si, wide_work + 2
    jmp wide_load

routine wide_multiply(si, di, bx)
    push bx
    mov ax, [si+SIGN]
    xor ax, [di+SIGN]
    mov [wide_sign], ax
    mov ax, [si+EXPONENT]
    add ax, [di+EXPONENT]
    push ax
    call wide_product
    pop bp
    jmp wide_pack

; Horner's rule, in fixed point.
routine wide_series(si, di:cx, bx)
    push bx
    push cx
    push di
    mov ax, [si+SIGN]
    mov [wide_sign], ax
    mov bp, [si+EXPONENT]
    neg bp
    call wide_load_shifted
    mov si, wide_point
    call wide_store
    pop si
    call wide_load
.next:
    pop bp
    sub bp, 10
    jz .done
    push bp
    push si
    mov si, wide_sum
    call wide_store
    mov di, wide_point
    call wide_product
    pop si
    add si, 10
    test byte [wide_sign+1], 0x80
    jz .add
    call wide_invert
.add:
    call wide_accumulate
    jmp .next
.done:
    mov [wide_sign], bp
    inc bp                          ; the coefficients were halved
    jmp wide_pack

; The bits of 2/pi above a window of 15 words would add only whole turns, and those below it less
; than 2**-144. No double comes within 2**-62 of a quarter turn, so 80 bits are left.
routine wide_quarter_turns(si, di, bx) -> ax
    push bx
    mov ax, [si+EXPONENT]
    neg ax
    mov bp, ax
    and bp, 15                      ; after this shift, the exponent is a whole number of words
    sub ax, bp
    mov cl, 3
    sar ax, cl
    add ax, di
    add ax, 2 * 64
    push ax
    call wide_load_shifted
    mov si, wide_point
    call wide_store
    push ds
    pop es
    mov di, wide_work
    mov cx, 15
    xor ax, ax
    rep stosw
    pop si
    xor bx, bx
.row:
    push si
    push bx
    mov bp, [bx+wide_point]
    lea di, [bx+wide_work]
    mov cx, 15
    call wide_row
    pop bx
    pop si
    inc bx
    inc bx
    cmp bx, 10
    jb .row
    mov ax, [wide_work+2*13]        ; the top of the fraction
    mov [wide_sign], ax
    cwd
    mov bx, [wide_work+2*14]
    sub bx, dx
    xor bp, bp
.raise:                             ; until the top bit differs from the sign
    dec bp
    mov si, wide_work
    mov cx, 14
    clc
.word:
    rcl word [si], 1
    inc si
    inc si
    loop .word
    mov ax, [si-2]
    xor ax, dx
    jns .raise
    pop ax
    push bx
    call .finish
    pop ax
    ret
.finish:
    push ax
    test dx, dx
    mov si, wide_work + 2 * 9
    call wide_load
    jz wide_pack
    call wide_invert
    jmp wide_pack
