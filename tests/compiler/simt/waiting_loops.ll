; RUN CHECK with extend_waiting_loops

; The release of a lock becomes part of the loop that takes it.
; CHECK-LABEL: @spin_lock(
; CHECK: {{^}}spin:
; CHECK: atomicrmw xchg
; CHECK-NOT: ret void
; CHECK: br i1 {{.*}}, label %spin
define void @spin_lock(ptr addrspace(1) noalias %lock, ptr addrspace(1) noalias %sum) {
entry:
  br label %spin
spin:
  %attempt = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 acquire acquire
  %taken = extractvalue { i32, i1 } %attempt, 1
  br i1 %taken, label %owner, label %spin
owner:
  store i32 1, ptr addrspace(1) %sum
  %old = atomicrmw xchg ptr addrspace(1) %lock, i32 0 release
  ret void
}

; A write to other memory cannot end anyone's wait.
; CHECK-LABEL: @reader(
; CHECK: store i32
; CHECK-NEXT: ret void
define void @reader(ptr addrspace(1) noalias %flag, ptr addrspace(1) noalias %out) {
entry:
  br label %spin
spin:
  %value = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %unset = icmp eq i32 %value, 0
  br i1 %unset, label %spin, label %done
done:
  store i32 %value, ptr addrspace(1) %out
  ret void
}
