; RUN CHECK with extract_index_bytes

; CHECK-LABEL: @lookups(
; CHECK: "prmt.b32 $0, $1, $2, $3;", "=r,r,n,n"(i32 %x, i32 0, i32 17474)
; CHECK: "prmt.b32 $0, $1, $2, $3;", "=r,r,n,n"(i32 %x, i32 0, i32 17475)
; CHECK-NOT: prmt
define void @lookups(ptr %table, i32 %x) {
  %shifted = lshr i32 %x, 16
  %third = and i32 %shifted, 255
  %a = getelementptr i32, ptr %table, i32 %third
  %top = lshr i32 %x, 24
  %wide = zext i32 %top to i64
  %b = getelementptr i32, ptr %table, i64 %wide

  %odd = lshr i32 %x, 12
  %not_a_byte = and i32 %odd, 255
  %c = getelementptr i32, ptr %table, i32 %not_a_byte
  %not_an_index = and i32 %shifted, 255
  store i32 %not_an_index, ptr %c
  ret void
}
