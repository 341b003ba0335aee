#pragma once

#include "model/connections/connection.h"

#include <QUrl>

#include <curl/curl.h>

namespace joinlens::trino {

struct HttpRequest {
    std::string method;
    QUrl url;
    std::map<std::string, std::string> headers = {};
    std::string body = {};
};

struct HttpResponse {
    int status = 0;
    std::map<std::string, std::string> headers = {};  // By their names in lower case.
    std::string body = {};
};

/// No response has come.
class HttpError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One request at a time through libcurl, on a connection that is kept. Certificates are verified. It follows no
/// redirection, and uses no proxy.
class HttpClient {
public:
    /// The options are an address's.
    explicit HttpClient(std::map<std::string, std::string> options);

    /// `check` is called while it waits, and ends the request by throwing. While the server is busy, it is asked again.
    HttpResponse send(const HttpRequest& request, const std::function<void()>& check);

private:
    HttpResponse sendOnce(const HttpRequest& request, const std::function<void()>& check);

    std::map<std::string, std::string> m_options;
    std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> m_transfers;
};

}  // namespace joinlens::trino
