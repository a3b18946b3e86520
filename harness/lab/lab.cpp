#include "locus/harness/lab/lab.hpp"

#include <nlohmann/json.hpp>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr std::size_t most_uploads = 8;
constexpr std::size_t largest_run_request = std::size_t{1} << 18U;

HttpResponse json_response(std::string body) {
  return {.content_type = "application/json", .body = std::move(body)};
}

}  // namespace

Lab::Lab(LabRequestReader read, std::string page)
    : read_(std::move(read)),
      page_(std::move(page)),
      worker_([this](const std::stop_token& stop) { work(stop); }) {}

Lab::~Lab() {
  if (latest_) latest_->cancel();
}

HttpResponse Lab::answer(HttpRequest request) {
  try {
    return route(std::move(request));
  } catch (const std::exception& error) {
    return {.status = 400, .body = printable(error.what()) + '\n'};
  }
}

HttpResponse Lab::route(HttpRequest request) {
  const std::string_view path = split(request.target, '?')[0];
  const std::string line = fmt::format("{} {}", request.method, path);
  if (line == "GET /") return {.content_type = "text/html; charset=utf-8", .body = page_};
  if (line == "POST /files") {
    uploads_[++upload_count_] = std::make_shared<const std::string>(std::move(request.body));
    if (uploads_.size() > most_uploads) uploads_.erase(uploads_.begin());
    return json_response(std::to_string(upload_count_));
  }
  if (line == "POST /runs") {
    start(parse_request(request.body));
    return json_response(std::to_string(run_count_));
  }
  if (line == "POST /cancel") {
    if (latest_) latest_->cancel();
    return json_response("null");
  }
  if (const auto words = split(path, '/'); line.starts_with("GET /runs/") && words.size() == 4) {
    const bool is_latest = latest_ && to_count(words[2]) == run_count_;
    return json_response(is_latest ? latest_->news(to_count(words[3]).value_or(0)) : "null");
  }
  return {.status = 404, .body = "the lab has no such page\n"};
}

LabRequest Lab::parse_request(const std::string& body) const {
  if (body.size() > largest_run_request) {
    throw InputError("a run's description may take {} KiB", largest_run_request >> 10U);
  }
  const Json json = Json::parse(body, [](int depth, Json::parse_event_t, Json&) {
    if (depth > 5) throw InputError("the request is nested too deeply");
    return true;
  });
  LabRequest request = read_(json);
  request.is_awaited = true;
  const Json files = json.value("files", Json::object());
  if (files.size() > most_uploads) throw InputError("a run may use {} files", most_uploads);
  for (const auto& [file, number] : files.get_ref<const Json::object_t&>()) {
    if (file.empty() || file == "." || file == ".." || file.find('/') != std::string::npos ||
        file != printable(file)) {
      throw InputError("{} cannot be the name of an uploaded file", in_quotes(file));
    }
    const auto upload = uploads_.find(number.get<std::uint64_t>());
    if (upload == uploads_.end()) throw InputError("{} must be uploaded again", in_quotes(file));
    request.files[file] = upload->second;
  }
  return request;
}

void Lab::start(LabRequest request) {
  if (latest_) latest_->cancel();
  latest_ = std::make_shared<LabRun>(std::move(request));
  ++run_count_;
  const std::lock_guard lock(mutex_);
  waiting_ = latest_;
  wake_.notify_one();
}

void Lab::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return waiting_ != nullptr; })) {
    const std::shared_ptr<LabRun> run = std::exchange(waiting_, nullptr);
    lock.unlock();
    run->execute();
    lock.lock();
  }
}

}  // namespace locus
