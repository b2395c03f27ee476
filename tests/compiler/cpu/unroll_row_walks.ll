; RUN SMALL with canonicalize unroll_row_walks join_accesses --small-buffers
; RUN ANY with canonicalize unroll_row_walks join_accesses

; An unsigned index may wrap, unless every buffer is under 2 GiB.
; SMALL-LABEL: @own_row
; SMALL: load <4 x float>
; SMALL: load float
; ANY-LABEL: @own_row
; ANY-NOT: load <4 x float>
; ANY: ret void
define void @own_row(ptr addrspace(1) %data, i32 %n) {
entry:
  %x = call i64 @__weft_local_id_0()
  %id = trunc i64 %x to i32
  %row = mul i32 %id, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %index = add i32 %row, %k
  %wide = zext i32 %index to i64
  %at = getelementptr float, ptr addrspace(1) %data, i64 %wide
  %value = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %value
  %next = add nuw i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %data
  ret void
}

; A masked index wraps however small the buffer is.
; SMALL-LABEL: @own_ring
; SMALL-NOT: load <4 x float>
; SMALL: ret void
define void @own_ring(ptr addrspace(1) %data, i32 %n) {
entry:
  %x = call i64 @__weft_local_id_0()
  %id = trunc i64 %x to i32
  %row = shl i32 %id, 3
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %column = and i32 %k, 7
  %index = or disjoint i32 %row, %column
  %wide = zext i32 %index to i64
  %at = getelementptr float, ptr addrspace(1) %data, i64 %wide
  %value = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %value
  %next = add nuw i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %data
  ret void
}

; SMALL-LABEL: @uneven_rows
; SMALL-NOT: load <4 x i32>
; SMALL: ret void
define void @uneven_rows(ptr addrspace(1) %data) {
entry:
  %x = call i64 @__weft_local_id_0()
  %own = getelementptr i64, ptr addrspace(1) %data, i64 %x
  %first = load i64, ptr addrspace(1) %own
  br label %loop
loop:
  %k = phi i64 [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %data, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %more = add i32 %sum, %value
  %next = add nuw i64 %k, 1
  %again = icmp ult i64 %next, 1000
  br i1 %again, label %loop, label %end
end:
  store i32 %more, ptr addrspace(1) %data
  ret void
}

declare i64 @__weft_local_id_0() memory(none) nounwind willreturn
