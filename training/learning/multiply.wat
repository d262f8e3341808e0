;; Source of multiply.wasm: npx --package wabt wat2wasm multiply.wat
(module
  (memory (export "memory") 128)

  ;; sum[rows x columns] += left[rows x depth] * right[depth x columns], in 32-bit floats.
  ;; Addresses, steps and the width of a row are in bytes. The steps through `left` let it be read transposed.
  (func (export "multiply")
    (param $sum i32) (param $left i32) (param $right i32)
    (param $rows i32) (param $depth i32) (param $width i32) (param $rowStep i32) (param $depthStep i32)
    (local $column i32) (local $remaining i32) (local $a i32) (local $b i32) (local $to i32)
    (local $factor v128) (local $low v128) (local $high v128)
    (loop $eachRow
      (local.set $column (i32.const 0))
      (loop $eachEightColumns
        (local.set $to (i32.add (local.get $sum) (local.get $column)))
        (local.set $low (v128.load (local.get $to)))
        (local.set $high (v128.load offset=16 (local.get $to)))
        (local.set $a (local.get $left))
        (local.set $b (i32.add (local.get $right) (local.get $column)))
        (local.set $remaining (local.get $depth))
        (loop $eachTerm
          (local.set $factor (v128.load32_splat (local.get $a)))
          (local.set $low (f32x4.add (local.get $low) (f32x4.mul (local.get $factor) (v128.load (local.get $b)))))
          (local.set $high (f32x4.add (local.get $high) (f32x4.mul (local.get $factor) (v128.load offset=16 (local.get $b)))))
          (local.set $a (i32.add (local.get $a) (local.get $depthStep)))
          (local.set $b (i32.add (local.get $b) (local.get $width)))
          (br_if $eachTerm (local.tee $remaining (i32.sub (local.get $remaining) (i32.const 1)))))
        (v128.store (local.get $to) (local.get $low))
        (v128.store offset=16 (local.get $to) (local.get $high))
        (br_if $eachEightColumns
          (i32.lt_u (local.tee $column (i32.add (local.get $column) (i32.const 32))) (local.get $width))))
      (local.set $sum (i32.add (local.get $sum) (local.get $width)))
      (local.set $left (i32.add (local.get $left) (local.get $rowStep)))
      (br_if $eachRow (local.tee $rows (i32.sub (local.get $rows) (i32.const 1)))))))
