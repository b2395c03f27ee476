; RUN CHECK with mark_read_only_loads

; CHECK-LABEL: @only_what_nothing_writes(
; CHECK: load i32, ptr addrspace(1) %in, align 4, !invariant.load
; CHECK: load i32, ptr addrspace(1) %out, align 4{{$}}
; CHECK: load i32, ptr addrspace(1) %shared, align 4{{$}}
; CHECK: load i32, ptr addrspace(1) %either, align 4{{$}}
define void @only_what_nothing_writes(ptr addrspace(1) "weft-disjoint" %in, ptr addrspace(1) "weft-disjoint" %out,
                                      ptr addrspace(1) %shared, i1 %choice) {
  %a = load i32, ptr addrspace(1) %in
  %b = load i32, ptr addrspace(1) %out
  %c = load i32, ptr addrspace(1) %shared
  %either = select i1 %choice, ptr addrspace(1) %in, ptr addrspace(1) %out
  %d = load i32, ptr addrspace(1) %either
  %old = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @a_pointer_from_memory_may_be_any(
; CHECK-NOT: !invariant.load
; CHECK: ret void
define void @a_pointer_from_memory_may_be_any(ptr addrspace(1) "weft-disjoint" %in) {
  %next = load ptr addrspace(1), ptr addrspace(1) %in
  store i32 0, ptr addrspace(1) %next
  ret void
}
