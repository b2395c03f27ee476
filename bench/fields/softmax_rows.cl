// Neural networks: a softmax in which each work-item makes three passes over its own row.
//! buffer logits float 4194304 uniform -8 8
//! buffer out float 4194304 zero
//! launch softmax 8192 auto out logits int:512
//! check out 1e-5
kernel void softmax(global float *out, global const float *logits, const int columns) {
    const int offset = get_global_id(0) * columns;
    float top = -INFINITY, total = 0.f;
    for (int i = 0; i < columns; i++) top = max(top, logits[offset + i]);
    for (int i = 0; i < columns; i++) {
        out[offset + i] = exp(logits[offset + i] - top);
        total += out[offset + i];
    }
    for (int i = 0; i < columns; i++) out[offset + i] /= total;
}
