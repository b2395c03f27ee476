; RUN CHECK with hint_unrolling

; CHECK: label %array, label %buffer, !llvm.loop [[FULL:![0-9]+]]
; CHECK: label %buffer, label %barrier{{$}}
; CHECK: label %barrier, label %end, !llvm.loop [[NEVER:![0-9]+]]
; CHECK: [[FULL]] = distinct
; CHECK-NEXT: llvm.loop.unroll.full
; CHECK: [[NEVER]] = distinct
; CHECK-NEXT: llvm.loop.unroll.disable
define void @item(ptr addrspace(1) %out) {
entry:
  %private = alloca [16 x i32]
  br label %array
array:
  %i = phi i64 [ 0, %entry ], [ %i.next, %array ]
  %element = getelementptr i32, ptr %private, i64 %i
  store i32 0, ptr %element
  %i.next = add i64 %i, 1
  %i.more = icmp ult i64 %i.next, 16
  br i1 %i.more, label %array, label %buffer
buffer:
  %j = phi i64 [ 0, %array ], [ %j.next, %buffer ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i64 %j
  store i32 0, ptr addrspace(1) %slot
  %j.next = add i64 %j, 1
  %j.more = icmp ult i64 %j.next, 16
  br i1 %j.more, label %buffer, label %barrier
barrier:
  %k = phi i64 [ 0, %buffer ], [ %k.next, %barrier ]
  call void @__weft_barrier(i32 1, i32 1)
  %k.next = add i64 %k, 1
  %k.more = icmp ult i64 %k.next, 4
  br i1 %k.more, label %barrier, label %end
end:
  ret void
}

declare void @__weft_barrier(i32, i32)
