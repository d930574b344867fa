; The four long integers of decimals.py. They are stored side by side, in rows of four words from
; the lowest up, so that all have the same length. Each is named by its offset in a row.

ROW equ 8
REMAINDER equ 0
DIVISOR equ 2
SPARE equ 6

data long_numbers
    resb ROW * 168                  ; 770 digits take 160 words, and scaling adds up to two
long_rows: resw 1

routine long_start()
    mov bx, long_numbers
    xor ax, ax
    mov [bx], ax
    mov [bx+6], ax
    inc ax
    mov [bx+2], ax
    mov [bx+4], ax
    mov [long_rows], ax
    ret

routine long_multiply(si, bx, di)
    mov cx, [long_rows]
.next:
    mov ax, [si+long_numbers]
    mul bx
    add ax, di
    adc dx, 0
    mov [si+long_numbers], ax
    mov di, dx
    add si, ROW
    loop .next
    test di, di
    jz .done
    inc word [long_rows]
    mov bx, si
    and bx, -ROW
    add bx, long_numbers
    mov [bx], cx
    mov [bx+2], cx
    mov [bx+4], cx
    mov [bx+6], cx
    mov [si+long_numbers], di
.done:
    ret

routine long_subtract(si, di, bx)
    mov cx, [long_rows]
    clc
.next:
    mov ax, [si+long_numbers]
    sbb ax, [di+long_numbers]
    mov [bx+long_numbers], ax
    lea si, [si+ROW]
    lea di, [di+ROW]
    lea bx, [bx+ROW]
    loop .next
    ret

routine long_compare(si, di) -> ax
    mov bx, [long_rows]
    mov cx, bx
    shl bx, 1
    shl bx, 1
    shl bx, 1
    add bx, long_numbers
.next:
    sub bx, ROW
    mov ax, [bx+si]
    sub ax, [bx+di]
    loope .next
    je .done
    sbb ax, ax
    or al, 1
.done:
    ret

routine long_divide() -> dx
    xor dx, dx
.again:
    mov si, REMAINDER
    mov di, DIVISOR
    call long_compare
    test ax, ax
    js .done
    mov bx, si
    call long_subtract
    inc dx
    jmp .again
.done:
    ret

routine long_ratio(bp, di)
    push di
    add bp, 1023 + 60
    call float_clear_held
.next:
    dec bp
    mov si, REMAINDER
    mov bx, 2
    xor di, di
    call long_multiply
    call long_divide
    shr dx, 1
    mov si, float_held
    rcl word [si], 1
    rcl word [si+2], 1
    rcl word [si+4], 1
    rcl word [si+6], 1
    test byte [si+7], 0x10
    jz .next
    mov si, REMAINDER
    mov di, SPARE
    call long_compare
    jmp float_pack_held

routine first_figures(si, cx) -> si:cx
    ret
