; RUN CHECK with relax_local_atomics

; CHECK: [[OLD:%.*]] = load i32, ptr addrspace(3) %local
; CHECK: [[NEW:%.*]] = add i32 [[OLD]], 1
; CHECK: store i32 [[NEW]], ptr addrspace(3) %local
; CHECK-NOT: cmpxchg
; CHECK: atomicrmw add ptr addrspace(1) %global
define void @group(ptr addrspace(3) %local, ptr addrspace(1) %global) {
  atomicrmw add ptr addrspace(3) %local, i32 1 monotonic
  cmpxchg ptr addrspace(3) %local, i32 0, i32 1 monotonic monotonic
  atomicrmw add ptr addrspace(1) %global, i32 1 monotonic
  ret void
}
