; RUN CHECK with hoist_read_only_loads

; CHECK-LABEL: @over_a_conditional(
; CHECK: load i32, ptr addrspace(1) %next
; CHECK-NEXT: br i1 %rare
; CHECK: join:
; CHECK: load i32, ptr addrspace(1) %chosen
; CHECK: load i32, ptr addrspace(1) %written
define void @over_a_conditional(ptr addrspace(1) %in, ptr addrspace(1) %written, i1 %rare) {
entry:
  br i1 %rare, label %slow, label %join
slow:
  br label %join
join:
  %chosen = phi ptr addrspace(1) [ %in, %entry ], [ %written, %slow ]
  %next = getelementptr i32, ptr addrspace(1) %in, i64 1
  %a = load i32, ptr addrspace(1) %next, !invariant.load !{}
  %b = load i32, ptr addrspace(1) %chosen, !invariant.load !{}
  %c = load i32, ptr addrspace(1) %written
  ret void
}

; CHECK-LABEL: @not_out_of_a_guard(
; CHECK: inside:
; CHECK-NEXT: load i32
define void @not_out_of_a_guard(ptr addrspace(1) %in, i1 %is_valid) {
entry:
  br i1 %is_valid, label %inside, label %end
inside:
  %a = load i32, ptr addrspace(1) %in, !invariant.load !{}
  br label %end
end:
  ret void
}
