; RUN CHECK with canonicalize join_accesses

; CHECK-LABEL: @pair
; CHECK: [[START:%.*]] = getelementptr float, ptr addrspace(1) %second, i64 -1
; CHECK: load i64, ptr addrspace(1) [[START]], align 4
; CHECK: store i64
; CHECK-NOT: store
define void @pair(ptr addrspace(1) %data, i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %row = mul i64 %x, %n
  %first = getelementptr float, ptr addrspace(1) %data, i64 %row
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %b = load float, ptr addrspace(1) %second
  %a = load float, ptr addrspace(1) %first
  store float %b, ptr addrspace(1) %first
  store float %a, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: @store_between
; CHECK: %a = load float
; CHECK: %b = load float
define void @store_between(ptr addrspace(1) %data, ptr addrspace(1) %other, i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %row = mul i64 %x, %n
  %first = getelementptr float, ptr addrspace(1) %data, i64 %row
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %a = load float, ptr addrspace(1) %first
  store float %a, ptr addrspace(1) %other
  %b = load float, ptr addrspace(1) %second
  store float %b, ptr addrspace(1) %data
  ret void
}

; Each of these accesses already widens to one contiguous vector, so none is joined.
; CHECK-LABEL: @stencil
; CHECK: %a = load float
; CHECK: %b = load float
define void @stencil(ptr addrspace(1) %data) {
  %x = call i64 @__weft_local_id_0()
  %first = getelementptr float, ptr addrspace(1) %data, i64 %x
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %a = load float, ptr addrspace(1) %first
  %b = load float, ptr addrspace(1) %second
  ret void
}

declare i64 @__weft_local_id_0()
