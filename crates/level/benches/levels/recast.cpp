// The baseline for baking: C++ Recast builds a navmesh with the stages and settings of its own demo.
//
// Reads floats from standard input: cell, height, radius, step, slope in degrees, start x y z, and
// then nine for each triangle. Writes floats: the milliseconds taken, the peak megabytes, and then nine
// for each triangle of the floor that is connected to the start.

#include <recastnavigation/Recast.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

static std::vector<float> polygon_triangles(const rcPolyMeshDetail& detail, int polygon) {
    std::vector<float> out;
    const unsigned* mesh = &detail.meshes[polygon * 4];
    for (unsigned t = 0; t < mesh[3]; t++) {
        for (int corner = 0; corner < 3; corner++) {
            const float* point = &detail.verts[(mesh[0] + detail.tris[(mesh[2] + t) * 4 + corner]) * 3];
            out.insert(out.end(), point, point + 3);
        }
    }
    return out;
}

// How far a point is from a triangle: in height when it is over it, and otherwise far.
static float distance(const float* t, const float* p) {
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        const float *a = t + i * 3, *b = t + (i + 1) % 3 * 3;
        inside &= (p[0] - a[0]) * (b[2] - a[2]) - (p[2] - a[2]) * (b[0] - a[0]) >= 0;
    }
    const float middle[3] = {(t[0] + t[3] + t[6]) / 3, (t[1] + t[4] + t[7]) / 3, (t[2] + t[5] + t[8]) / 3};
    return inside ? std::fabs(middle[1] - p[1]) : 1.5f + rcVdist(middle, p);
}

int main() {
    std::vector<float> input;
    for (float number; std::fread(&number, sizeof number, 1, stdin) == 1;) input.push_back(number);
    const float cell = input[0], rise = 0.05f, slope = input[4], *start = &input[5], *points = &input[8];
    const int height = std::ceil(input[1] / rise), radius = std::ceil(input[2] / cell - 1e-3f);
    const int step = std::floor(input[3] / rise + 1e-3f), count = (input.size() - 8) / 9;
    std::vector<int> indices(count * 3);
    std::iota(indices.begin(), indices.end(), 0);

    const auto began = std::chrono::steady_clock::now();
    rcContext context(false);
    float low[3], high[3];
    int width, depth;
    rcCalcBounds(points, count * 3, low, high);
    rcCalcGridSize(low, high, cell, &width, &depth);
    std::vector<unsigned char> areas(count);
    auto *solid = rcAllocHeightfield();
    auto *open = rcAllocCompactHeightfield();
    auto *contours = rcAllocContourSet();
    auto *mesh = rcAllocPolyMesh();
    auto *detail = rcAllocPolyMeshDetail();
    bool built = rcCreateHeightfield(&context, *solid, width, depth, low, high, cell, rise);
    rcMarkWalkableTriangles(&context, slope, points, count * 3, indices.data(), count, areas.data());
    built = built && rcRasterizeTriangles(&context, points, count * 3, indices.data(), areas.data(), count, *solid, step);
    rcFilterLowHangingWalkableObstacles(&context, step, *solid);
    rcFilterLedgeSpans(&context, height, step, *solid);
    rcFilterWalkableLowHeightSpans(&context, height, *solid);
    built = built && rcBuildCompactHeightfield(&context, height, step, *solid, *open);
    rcFreeHeightField(solid);
    built = built && rcErodeWalkableArea(&context, radius, *open) && rcBuildDistanceField(&context, *open) &&
            rcBuildRegions(&context, *open, 0, 8 * 8, 20 * 20) &&
            rcBuildContours(&context, *open, 1.3f, 12 / cell, *contours) &&
            rcBuildPolyMesh(&context, *contours, 6, *mesh) &&
            rcBuildPolyMeshDetail(&context, *mesh, *open, 6 * cell, 0.2f, *detail);
    const float milliseconds = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - began).count();
    if (!built) return 1;
    std::ifstream status("/proc/self/status");
    float kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kilobytes;
    }
    const float cost[2] = {milliseconds, kilobytes / 1024};
    std::fwrite(cost, sizeof cost, 1, stdout);

    std::vector<int> stack;
    float nearest = INFINITY;
    for (int polygon = 0; polygon < mesh->npolys; polygon++) {
        const auto triangles = polygon_triangles(*detail, polygon);
        for (size_t at = 0; at < triangles.size(); at += 9) {
            if (distance(&triangles[at], start) < nearest) nearest = distance(&triangles[at], start), stack = {polygon};
        }
    }
    std::vector<bool> seen(mesh->npolys);
    while (!stack.empty()) {
        const int polygon = stack.back();
        stack.pop_back();
        if (polygon >= mesh->npolys || seen[polygon]) continue;
        seen[polygon] = true;
        const auto triangles = polygon_triangles(*detail, polygon);
        std::fwrite(triangles.data(), sizeof(float), triangles.size(), stdout);
        const unsigned short* neighbours = &mesh->polys[(polygon * 2 + 1) * mesh->nvp];
        stack.insert(stack.end(), neighbours, neighbours + mesh->nvp);
    }
}
