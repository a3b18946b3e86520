#include "locus/actors/remote/certificates.hpp"

#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "locus/actors/remote/openssl_handles.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

namespace fs = std::filesystem;

using MemoryBuffer = Owned<BIO, BIO_free>;

struct Identity {
  PrivateKey key;
  X509Certificate certificate;
};

void require(bool succeeded) {
  if (!succeeded) throw Refusal("OpenSSL could not make a certificate");
}

/// Without an issuer, it is an authority and signs itself.
Identity issue(const char* name, long serial, const char* usage, const Identity* issuer) {
  constexpr long day = 24L * 60 * 60;
  Identity made{PrivateKey(EVP_EC_gen("P-256")), X509Certificate(X509_new())};
  require(made.key && made.certificate);
  const Identity& signer = issuer != nullptr ? *issuer : made;
  X509* certificate = made.certificate.get();
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(certificate), serial);
  // A day early, for machines whose clocks differ.
  X509_gmtime_adj(X509_getm_notBefore(certificate), -day);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3650 * day);
  X509_set_pubkey(certificate, made.key.get());
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(signer.certificate.get()));

  const auto extend = [&](int kind, const char* value) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, nullptr, kind, value));
    require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
  };
  extend(NID_basic_constraints, issuer != nullptr ? "critical,CA:FALSE" : "critical,CA:TRUE");
  extend(issuer != nullptr ? NID_ext_key_usage : NID_key_usage, usage);
  require(X509_sign(certificate, signer.key.get(), EVP_sha256()) > 0);
  return made;
}

void write_pem(const fs::path& path, X509* certificate, EVP_PKEY* key) {
  const MemoryBuffer buffer(BIO_new(BIO_s_mem()));
  require(PEM_write_bio_X509(buffer.get(), certificate) == 1);
  require(key == nullptr ||
          PEM_write_bio_PrivateKey(buffer.get(), key, nullptr, nullptr, 0, nullptr, nullptr) == 1);
  char* text = nullptr;
  const long size = BIO_get_mem_data(buffer.get(), &text);
  if (!std::ofstream(path).write(text, size).flush()) {
    throw Refusal("cannot write {}", printable(path.string()));
  }
  if (key != nullptr) fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
}

MemoryBuffer buffer_of(const std::string& text) {
  return MemoryBuffer(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return -1;
}

}  // namespace

X509Certificate certificate_in(const std::string& text) {
  return X509Certificate(PEM_read_bio_X509(buffer_of(text).get(), nullptr, no_passphrase, nullptr));
}

PrivateKey key_in(const std::string& text) {
  return PrivateKey(
      PEM_read_bio_PrivateKey(buffer_of(text).get(), nullptr, no_passphrase, nullptr));
}

void make_certificates(const std::string& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0) {
    throw InputError("cannot create the folder {}: {}", printable(folder), std::strerror(errno));
  }
  const Identity authority = issue("Locus authority", 1, "critical,keyCertSign", nullptr);
  // Each is good for one role, so a worker's key cannot command the other workers.
  const Identity worker = issue("Locus worker", 2, "serverAuth,clientAuth", &authority);
  const Identity client = issue("Locus client", 3, "clientAuth", &authority);
  write_pem(fs::path(folder) / "ca.pem", authority.certificate.get(), nullptr);
  write_pem(fs::path(folder) / "worker.pem", worker.certificate.get(), worker.key.get());
  write_pem(fs::path(folder) / "client.pem", client.certificate.get(), client.key.get());
}

Credentials load_credentials(const std::string& folder, Role role) {
  const std::string own = fs::path(folder) / (role == Role::worker ? "worker.pem" : "client.pem");
  const std::string trusted = fs::path(folder) / "ca.pem";
  Credentials credentials{read_text(own), read_text(trusted)};

  // CAF ends the process at a file that it cannot load, and only once a peer connects.
  const X509Certificate certificate = certificate_in(credentials.identity);
  const PrivateKey key = key_in(credentials.identity);
  if (!certificate || !key || X509_check_private_key(certificate.get(), key.get()) != 1) {
    throw InputError("{} does not hold a certificate and its unencrypted key", printable(own));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0) {
    throw InputError("the certificate in {} has expired", printable(own));
  }
  if (!certificate_in(credentials.authority)) {
    throw InputError("{} does not hold a certificate", printable(trusted));
  }
  return credentials;
}

}  // namespace locus
