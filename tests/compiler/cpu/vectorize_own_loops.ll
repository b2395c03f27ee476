; RUN CHECK with vectorize_own_loops

; CHECK-LABEL: @walks_an_array(
; CHECK: load <4 x i32>
define void @walks_an_array(ptr addrspace(1) %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds i32, ptr addrspace(1) %x, i64 %i
  %r0 = load i32, ptr addrspace(1) %place
  %new = add i32 %r0, 1
  store i32 %new, ptr addrspace(1) %place
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

; CHECK-LABEL: @carries_many_values(
; CHECK-NOT: x i32>
define void @carries_many_values(ptr addrspace(1) %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r1 = phi i32 [ 0, %entry ], [ %r0, %loop ]
  %r2 = phi i32 [ 0, %entry ], [ %r1, %loop ]
  %r3 = phi i32 [ 0, %entry ], [ %r2, %loop ]
  %r4 = phi i32 [ 0, %entry ], [ %r3, %loop ]
  %r5 = phi i32 [ 0, %entry ], [ %r4, %loop ]
  %r6 = phi i32 [ 0, %entry ], [ %r5, %loop ]
  %r7 = phi i32 [ 0, %entry ], [ %r6, %loop ]
  %r8 = phi i32 [ 0, %entry ], [ %r7, %loop ]
  %r9 = phi i32 [ 0, %entry ], [ %r8, %loop ]
  %r10 = phi i32 [ 0, %entry ], [ %r9, %loop ]
  %r11 = phi i32 [ 0, %entry ], [ %r10, %loop ]
  %r12 = phi i32 [ 0, %entry ], [ %r11, %loop ]
  %r13 = phi i32 [ 0, %entry ], [ %r12, %loop ]
  %r14 = phi i32 [ 0, %entry ], [ %r13, %loop ]
  %r15 = phi i32 [ 0, %entry ], [ %r14, %loop ]
  %r16 = phi i32 [ 0, %entry ], [ %r15, %loop ]
  %r17 = phi i32 [ 0, %entry ], [ %r16, %loop ]
  %r18 = phi i32 [ 0, %entry ], [ %r17, %loop ]
  %r19 = phi i32 [ 0, %entry ], [ %r18, %loop ]
  %r20 = phi i32 [ 0, %entry ], [ %r19, %loop ]
  %r21 = phi i32 [ 0, %entry ], [ %r20, %loop ]
  %r22 = phi i32 [ 0, %entry ], [ %r21, %loop ]
  %r23 = phi i32 [ 0, %entry ], [ %r22, %loop ]
  %r24 = phi i32 [ 0, %entry ], [ %r23, %loop ]
  %r25 = phi i32 [ 0, %entry ], [ %r24, %loop ]
  %r26 = phi i32 [ 0, %entry ], [ %r25, %loop ]
  %r27 = phi i32 [ 0, %entry ], [ %r26, %loop ]
  %r28 = phi i32 [ 0, %entry ], [ %r27, %loop ]
  %r29 = phi i32 [ 0, %entry ], [ %r28, %loop ]
  %r30 = phi i32 [ 0, %entry ], [ %r29, %loop ]
  %r31 = phi i32 [ 0, %entry ], [ %r30, %loop ]
  %r32 = phi i32 [ 0, %entry ], [ %r31, %loop ]
  %place = getelementptr inbounds i32, ptr addrspace(1) %x, i64 %i
  %r0 = load i32, ptr addrspace(1) %place
  %new = add i32 %r0, %r32
  store i32 %new, ptr addrspace(1) %place
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !2
end:
  ret void
}

; CHECK-LABEL: @estimates(
; CHECK: call <4 x float> @__weft_rsqrt_estimate_float4(
define void @estimates(ptr addrspace(1) %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds float, ptr addrspace(1) %x, i64 %i
  %old = load float, ptr addrspace(1) %place
  %new = call float @__weft_rsqrt_estimate_float(float %old)
  store float %new, ptr addrspace(1) %place
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !3
end:
  ret void
}

declare float @__weft_rsqrt_estimate_float(float) memory(none) nounwind willreturn speculatable

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
!2 = distinct !{!2, !1}
!3 = distinct !{!3, !1}
