// Geography: which of 16 polygons holds each point, by counting crossings.
//! buffer points float 262144 uniform 0 1
//! buffer outline float 1024 uniform 0 1
//! buffer region int 131072 zero
//! launch locate 131072 256 region points outline int:16 int:32
//! check region 0 0.001
typedef struct { float lon, lat; } Point;
bool contains(__global const Point* v, int n, Point p) {
  bool inside = false;
  for (int i = 0, j = n - 1; i < n; j = i++) {
    if ((v[i].lat > p.lat) != (v[j].lat > p.lat) &&
        p.lon < (v[j].lon - v[i].lon) * (p.lat - v[i].lat) / (v[j].lat - v[i].lat) + v[i].lon)
      inside = !inside;
  }
  return inside;
}
__kernel void locate(__global int* region, __global const Point* points, __global const Point* outline, int polygons,
                     int corners) {
  int i = get_global_id(0), found = -1;
  for (int k = 0; k < polygons && found < 0; k++)
    if (contains(outline + k * corners, corners, points[i])) found = k;
  region[i] = found;
}
