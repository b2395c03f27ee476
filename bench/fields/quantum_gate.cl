// Quantum computing: two one-qubit gates on a state vector of complex amplitudes.
//! buffer state float 4194304 uniform -1 1
//! launch apply_gate 1048576 auto state int:2 float:0.6 float:0.8
//! launch apply_gate 1048576 auto state int:13 float:0.8 float:0.6
//! check state 1e-3 0.001
typedef float2 complex_t;
inline complex_t times(complex_t a, complex_t b) { return (complex_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
__kernel void apply_gate(__global complex_t* state, int qubit, float c, float s) {
  int pair = get_global_id(0), low = (1 << qubit) - 1;
  int zero = (pair & low) | ((pair & ~low) << 1), one = zero | (1 << qubit);
  complex_t a = state[zero], b = state[one];
  state[zero] = c * a + times((complex_t)(0, -s), b);
  state[one] = times((complex_t)(0, -s), a) + c * b;
}
