#include "locus/actors/engines/actor_crew.hpp"

#include <algorithm>
#include <utility>

namespace locus {

Crew::Crew(const Plan& plan, std::function<void(unsigned)> launch)
    : plan_(plan),
      launch_(std::move(launch)),
      desks_(plan.threads),
      asleep_(plan.threads),
      clock_(plan.tolerance) {}

void Crew::start() {
  const std::scoped_lock lock(mutex_);
  started_ = std::chrono::steady_clock::now();
  for (unsigned thread = 0; thread < plan_.blocks; ++thread) {
    desks_[thread].line = {0, 0, 0};
    wake(thread);
  }
}

bool Crew::wait_for_end(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return all_left_.wait_for(lock, patience, [&] { return present_ == 0; });
}

void Crew::leave() {
  const std::scoped_lock lock(mutex_);
  if (--present_ == 0) all_left_.notify_one();
}

void Crew::stop() {
  const std::scoped_lock lock(mutex_);
  read_clock();
  dismiss();
}

void Crew::dismiss() {
  is_stopping_ = true;
  for (Desk& desk : desks_) desk.bell.notify_one();
}

std::optional<Crew::Job> Crew::next_job(unsigned thread, const DelayLine::Outline& line,
                                        std::span<Parcel> parcels, std::vector<Parcel>& mail) {
  std::unique_lock lock(mutex_);
  // First, since the time that the job took may have to be held back.
  read_clock();
  Desk& desk = desks_[thread];
  desk.line = line;
  desk.wants_help = false;
  post(parcels);
  if (const auto block = std::exchange(desk.job, {}); block && --desks_[*block].wave_jobs == 0) {
    desks_[*block].wave_oldest = never;
  }
  survey();
  while (!is_stopping_) {
    if (oldest_ == never || std::min(clock_.now(), oldest_ - 1) >= plan_.end) {
      dismiss();
    } else if (const std::optional<Job> job = find_job(thread)) {
      desk.job = job->block;
      ++desks_[job->block].wave_jobs;
      mail.swap(desk.mail);
      desk.line.oldest = std::min(desk.line.oldest, desk.in_mail.oldest);
      desk.line.size += std::exchange(desk.in_mail, {}).size;
      return job;
    } else {
      sleep(thread, lock);
    }
  }
  return std::nullopt;
}

void Crew::read_clock() {
  if (!plan_.has_clock || is_stopping_) return;
  clock_.read(std::chrono::nanoseconds(std::chrono::steady_clock::now() - started_).count(),
              oldest_);
}

void Crew::post(std::span<Parcel> parcels) {
  for (unsigned block = 0; block < parcels.size(); ++block) {
    Parcel& parcel = parcels[block];
    const std::size_t size = parcel.prompt.size() + parcel.delayed.size();
    if (size == 0) continue;
    DelayLine::Outline& in_mail = desks_[block].in_mail;
    in_mail = {std::min(in_mail.oldest, parcel.oldest), 0, in_mail.size + size};
    desks_[block].mail.push_back(std::exchange(parcel, {}));
  }
}

void Crew::survey() {
  oldest_ = never;
  backlog_ = 0;
  for (const Desk& desk : std::span(desks_).first(plan_.blocks)) {
    oldest_ = std::min({oldest_, desk.line.oldest, desk.in_mail.oldest, desk.wave_oldest});
    backlog_ += desk.line.size + desk.in_mail.size;
  }
  for (unsigned thread = 0; thread < plan_.blocks; ++thread) {
    if (desks_[thread].is_asleep && alarm_for(thread) < desks_[thread].alarm) wake(thread);
  }
}

Time Crew::ready_at(const Desk& desk) {
  return desk.wave_jobs > 0 ? never : std::min(desk.line.ready_at, desk.in_mail.ready_at);
}

std::optional<Crew::Job> Crew::find_job(unsigned thread) {
  Desk& desk = desks_[thread];
  if (ready_at(desk) <= clock_.now()) {
    desk.wave_oldest = std::min(desk.line.oldest, desk.in_mail.oldest);
    return Job{thread, true, clock_.now(), backlog_};
  }
  for (unsigned step = 1; step < plan_.threads; ++step) {
    Desk& other = desks_[(thread + step) % plan_.threads];
    if (other.job && take_half(other, desk)) return Job{*other.job, false, clock_.now(), backlog_};
  }
  return std::nullopt;
}

bool Crew::take_half(Desk& from, Desk& to) {
  const std::uint32_t fewest = from.wants_help ? 1 : many_actors;
  for (Places left = from.places; left.size() >= fewest;) {
    const std::uint32_t middle = left.first + left.size() / 2;
    if (!from.places.compare_exchange_weak(left, {left.first, middle})) continue;
    to.places = Places{middle, left.last};
    from.wants_help = false;
    return true;
  }
  return false;
}

void Crew::call_for_help(unsigned thread) {
  if (desks_[thread].wants_help) return;
  const std::scoped_lock lock(mutex_);
  const auto idle = std::ranges::find_if(desks_, &Desk::is_asleep);
  if (idle == desks_.end() || is_stopping_) return;
  desks_[thread].wants_help = true;
  wake(static_cast<unsigned>(idle - desks_.begin()));
}

Time Crew::alarm_for(unsigned thread) const {
  const bool awaits_end = thread == 0 && clock_.now() < plan_.end;
  const Time goal = std::min(ready_at(desks_[thread]), awaits_end ? plan_.end : never);
  return goal <= clock_.limit(oldest_) ? goal : never;
}

void Crew::sleep(unsigned thread, std::unique_lock<std::mutex>& lock) {
  Desk& desk = desks_[thread];
  desk.alarm = alarm_for(thread);
  desk.is_asleep = true;
  ++asleep_;
  if (desk.alarm == never) {
    desk.bell.wait(lock);
  } else {
    desk.bell.wait_for(lock, std::chrono::nanoseconds(desk.alarm - clock_.now()));
  }
  if (std::exchange(desk.is_asleep, false)) --asleep_;
  read_clock();
}

void Crew::wake(unsigned thread) {
  Desk& desk = desks_[thread];
  desk.is_asleep = false;
  --asleep_;
  if (std::exchange(desk.is_launched, true)) return desk.bell.notify_one();
  launch_(thread);
  ++present_;
}

}  // namespace locus
