// Statistics: a matrix times its own transpose, accumulated directly in global memory.
//! buffer data float 262144 uniform -1 1
//! buffer cov float 262144 uniform 0 1
//! launch rank_k 512x512 32x8 data cov float:0.5 float:2 int:512 int:512
//! check cov 1e-3
typedef float DATA_TYPE;
__kernel void rank_k(__global DATA_TYPE *a, __global DATA_TYPE *c, DATA_TYPE alpha, DATA_TYPE beta, int m, int n)
{
	int j = get_global_id(0);
	int i = get_global_id(1);
	if ((i < n) && (j < n)) {
		c[i * n + j] *= beta;
		int k;
		for (k = 0; k < m; k++)
			c[i * n + j] += alpha * a[i * m + k] * a[j * m + k];
	}
}
