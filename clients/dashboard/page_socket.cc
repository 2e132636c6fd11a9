#include "clients/dashboard/page_socket.h"

#include <chrono>
#include <cstddef>
#include <deque>

namespace silenced::dashboard {
namespace {

constexpr std::size_t kMostQueuedBytes = std::size_t{4} << 20;
// Small, so that a stalled page's backlog is here, where all pages share it, not in the kernel.
constexpr int kSendBufferBytes = 256 << 10;
constexpr std::chrono::seconds kHandshakePatience{30};
constexpr std::chrono::seconds kPingPatience{120};

// Lives as long as a read or write is pending.
class PageSocket : public std::enable_shared_from_this<PageSocket> {
 public:
  explicit PageSocket(Socket socket) : stream_(std::move(socket)) {
    beast::error_code ignored;
    stream_.next_layer().set_option(asio::socket_base::send_buffer_size(kSendBufferBytes), ignored);
    stream_.set_option(beast::websocket::stream_base::timeout{kHandshakePatience, kPingPatience,
                                                              /*keep_alive_pings=*/true});
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(1);
  }

  void Open(const Message& upgrade, const std::function<Subscription(Push)>& follow) {
    subscription_ =
        follow([weak = weak_from_this(), executor = stream_.get_executor()](Frame next) {
          asio::post(executor, [weak, frame = std::move(next)] {
            if (const auto self = weak.lock()) self->Enqueue(frame);
          });
        });
    stream_.async_accept(upgrade, [self = shared_from_this()](beast::error_code error) {
      if (error) return self->Close();
      // Pages send nothing. The read answers pings and notices the end.
      self->stream_.async_read(self->unread_,
                               [self](beast::error_code, std::size_t) { self->Close(); });
      self->WriteNext();
    });
  }

 private:
  void Enqueue(const Frame& frame) {
    if (queued_bytes_ > kMostQueuedBytes) return Close();
    queued_bytes_ += frame->size();
    queue_.push_back(frame);
    if (!busy_) WriteNext();
  }

  void WriteNext() {
    busy_ = !queue_.empty();
    if (!busy_) return;
    const Frame frame = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= frame->size();
    stream_.async_write(asio::buffer(*frame),
                        [self = shared_from_this(), frame](beast::error_code error, std::size_t) {
                          error ? self->Close() : self->WriteNext();
                        });
  }

  void Close() {
    subscription_.reset();
    beast::error_code ignored;
    stream_.next_layer().close(ignored);
  }

  beast::websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  beast::flat_buffer unread_;
  Subscription subscription_;
  std::deque<Frame> queue_;
  std::size_t queued_bytes_ = 0;
  // With the handshake or a write.
  bool busy_ = true;
};

}  // namespace

void OpenPageSocket(Socket socket, const Message& upgrade,
                    const std::function<Subscription(Push)>& follow) {
  std::make_shared<PageSocket>(std::move(socket))->Open(upgrade, follow);
}

}  // namespace silenced::dashboard
