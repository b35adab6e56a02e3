//! The errors that a request can answer with.

use std::any::Any;

use tower_lsp::jsonrpc::{Error, ErrorCode};

/// Two codes of LSP 3.17 that tower-lsp has no names for.
pub const SERVER_CANCELLED: ErrorCode = ErrorCode::ServerError(-32802);
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// The error of a request that is well formed but cannot be done. Editors show its message.
pub fn failure(message: impl ToString) -> Error {
    Error { code: REQUEST_FAILED, message: message.to_string().into(), data: None }
}

/// The error of a request whose handler panicked.
pub fn panicked(payload: &(dyn Any + Send)) -> Error {
    let why = match payload.downcast_ref::<String>() {
        Some(formatted) => formatted.as_str(),
        None => payload.downcast_ref::<&str>().copied().unwrap_or("a panic"),
    };
    Error { message: format!("a bug in spvasm: {why}").into(), ..Error::internal_error() }
}
