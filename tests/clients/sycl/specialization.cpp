// Specialisation constants of scalar and composite types, and kernel bundles.
#include "check.h"

struct Line {
  double slope;
  short offsets[2];
  bool is_negative;
};

constexpr sycl::specialization_id<int> steps(1);
constexpr sycl::specialization_id<Line> line(Line{0.5, {8, 9}, true});

void run(sycl::queue& queue) {
  double* out = counting<double>(queue, 64);
  for (const int given : {0, 3, 7}) {
    queue
        .submit([&](sycl::handler& commands) {
          if (given != 0) {
            commands.set_specialization_constant<steps>(given);
            commands.set_specialization_constant<line>({2.0 * given, {1, 2}, false});
          }
          commands.parallel_for(64, [=](sycl::id<1> i, sycl::kernel_handler handler) {
            const Line own = handler.get_specialization_constant<line>();
            out[i] = own.is_negative ? -own.offsets[1] : own.offsets[1];
            for (int k = 0; k < handler.get_specialization_constant<steps>(); ++k) out[i] += own.slope * i[0];
          });
        })
        .wait();
    for (int i = 0; i < 64; ++i) expect(out[i] == (given == 0 ? 0.5 * i - 9 : 2.0 * given * given * i + 2));
  }

  auto input = sycl::get_kernel_bundle<class Bundled, sycl::bundle_state::input>(queue.get_context(),
                                                                                 {queue.get_device()});
  input.set_specialization_constant<steps>(11);
  const auto linked = sycl::link(sycl::compile(input));
  queue
      .submit([&](sycl::handler& commands) {
        commands.use_kernel_bundle(linked);
        commands.single_task<class Bundled>(
            [=](sycl::kernel_handler handler) { *out = handler.get_specialization_constant<steps>(); });
      })
      .wait();
  expect(*out == 11);
}
