// Number theory: Fermat's test by square-and-multiply, with 64-bit remainders.
//! buffer candidates uint 131072 uniform 1000000 4000000000
//! buffer residues uint 131072 zero
//! launch fermat 131072 auto residues candidates
//! check residues 0
inline uint mulmod(uint a, uint b, uint m) { return (uint)(((ulong)a * b) % m); }

__kernel void fermat(__global uint *residues, __global const uint *candidates)
{
	const size_t gid = get_global_id(0);
	const uint n = candidates[gid] | 1;
	uint result = 1, base = 3;
	for (uint e = n - 1; e != 0; e >>= 1) {
		if (e & 1) result = mulmod(result, base, n);
		base = mulmod(base, base, n);
	}
	residues[gid] = result;
}
