// Cryptography: a Feistel cipher whose tables are copied to local memory, on uint2 blocks.
//! buffer blocks uint 1048576 uniform 0 4294967295
//! buffer tables uint 1024 uniform 0 4294967295
//! buffer keys uint 16 uniform 0 4294967295
//! launch encrypt 524288 128 blocks tables keys
//! check blocks 0
#define F(x) (((s[0][(x) >> 24] + s[1][((x) >> 16) & 0xff]) ^ s[2][((x) >> 8) & 0xff]) + s[3][(x) & 0xff])
__kernel void encrypt(__global uint2 *blocks, __global const uint *tables, __constant uint *keys)
{
	__local uint s[4][256];
	for (uint i = get_local_id(0); i < 1024; i += get_local_size(0))
		s[i >> 8][i & 255] = tables[i];
	barrier(CLK_LOCAL_MEM_FENCE);

	uint2 b = blocks[get_global_id(0)];
#pragma unroll
	for (int round = 0; round < 16; round += 2) {
		b.x ^= keys[round];     b.y ^= F(b.x);
		b.y ^= keys[round + 1]; b.x ^= F(b.y);
	}
	blocks[get_global_id(0)] = b.yx;
}
