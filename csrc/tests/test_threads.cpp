// Shared tables, and one stream used by two threads at once. Meant for ThreadSanitizer too.
#include <atomic>
#include <thread>

#include "support.h"

template <class Work>
static void on_threads(int n, const Work& work) {
  std::vector<std::thread> threads;
  for (int i = 0; i < n; ++i) threads.emplace_back(work, i);
  for (std::thread& thread : threads) thread.join();
}

// The clips differ in tuning, so the threads also race to build the tables for each.
static void threads_share_an_extractor() {
  const ExtractorPtr shared = open_extractor(), alone = open_extractor();
  std::vector<Samples> clips, expected;
  for (int i = 0; i < 4; ++i) {
    clips.push_back(vowel(4000, 0.009 + 0.0001 * i));
    expected.push_back(extract(alone.get(), clips.back()));
  }
  on_threads(4, [&](int) {
    for (int i = 0; i < 4; ++i) CHECK(extract(shared.get(), clips[i]) == expected[i]);
  });
}

static void streams_share_their_tables() {
  const StreamPtr first = open_stream(speech_options(kEveryFamily));
  const Samples samples = vowel(3000), expected = run_stream(first.get(), samples);
  on_threads(4, [&](int i) {
    pv_stream* stream;
    CHECK(pv_stream_create_like(first.get(), &stream, nullptr) == PV_OK);
    CHECK(run_stream(stream, samples, [=] { return 100 + i; }) == expected);
    pv_stream_destroy(stream);
  });
}

static void a_shared_stream_is_busy_and_loses_nothing() {
  const StreamPtr stream = open_stream(speech_options("log_mel"));
  const Samples chunk = vowel(16000);
  std::atomic<std::size_t> n_busy{0}, n_chunks{0}, total_frames{0};
  on_threads(2, [&](int) {
    Samples out(100 * 40);
    for (std::size_t n_frames; n_busy == 0 && n_chunks < 100000; total_frames += n_frames) {
      const pv_status status =
          pv_stream_process(stream.get(), chunk.data(), 16000, out.data(), 100, &n_frames);
      CHECK(status == PV_OK || status == PV_BUSY);
      ++(status == PV_OK ? n_chunks : n_busy);
    }
  });
  CHECK(n_busy > 0 && total_frames == 100 * n_chunks - 1);
}

int main() {
  threads_share_an_extractor();
  streams_share_their_tables();
  a_shared_stream_is_busy_and_loses_nothing();
}
