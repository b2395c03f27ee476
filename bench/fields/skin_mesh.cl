// Animation: linear blend skinning, with four bone matrices for each vertex.
//! buffer rest float 1048576 uniform -1 1
//! buffer weights float 1048576 uniform 0 0.25
//! buffer joints uchar 1048576 uniform 0 64
//! buffer bones float 1024 uniform -1 1
//! buffer posed float 1048576 zero
//! launch skin 262144 auto posed rest weights joints bones
//! check posed 1e-3 0.001
typedef struct { float4 row[4]; } Matrix;
float4 transform(const Matrix m, float4 v) {
  return (float4)(dot(m.row[0], v), dot(m.row[1], v), dot(m.row[2], v), dot(m.row[3], v));
}
kernel void skin(global float4* posed, global const float4* rest, global const float4* weights,
                 global const uchar4* joints, global const Matrix* bones) {
  uint v = get_global_id(0);
  float4 p = rest[v], w = weights[v];
  uchar4 j = joints[v];
  posed[v] = w.x * transform(bones[j.x], p) + w.y * transform(bones[j.y], p) + w.z * transform(bones[j.z], p) +
             w.w * transform(bones[j.w], p);
}
