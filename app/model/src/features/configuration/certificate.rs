//! What the first certificate of a PEM text says.

use jiff::Timestamp;
use x509_parser::extensions::GeneralName;
use x509_parser::pem::Pem;

use crate::base::error::Error;
use crate::base::text::Label;
use crate::detail::Section;
use crate::kube::health::Health;
use crate::list::row::Cell;
use crate::text;

const DAY_SECONDS: i64 = 24 * 60 * 60;
const SOON_DAYS: i64 = 14;

pub fn describe(pem: &[u8], now: Timestamp) -> Result<Section, Error> {
    let unreadable = || {
        Error::invalid(text!(
            "This is not a certificate in PEM, which begins with -----BEGIN CERTIFICATE-----.",
            "这不是 PEM 格式的证书。证书应以 -----BEGIN CERTIFICATE----- 开头。"
        ))
    };
    let pem = pem.strip_prefix(b"\xef\xbb\xbf").unwrap_or(pem);
    let block = Pem::iter_from_buffer(pem).map_while(Result::ok).find(|block| block.label == "CERTIFICATE");
    let block = block.ok_or_else(unreadable)?;
    let certificate = block.parse_x509().map_err(|_| unreadable())?;
    let names =
        certificate.subject_alternative_name().ok().flatten().into_iter().flat_map(|all| &all.value.general_names);
    let hosts = names.filter_map(|name| match name {
        GeneralName::DNSName(host) => Some((*host).to_owned()),
        GeneralName::IPAddress(bytes) => {
            let four = <[u8; 4]>::try_from(*bytes).map(std::net::IpAddr::from);
            four.or(<[u8; 16]>::try_from(*bytes).map(Into::into)).ok().map(|address| address.to_string())
        }
        _ => None,
    });
    let [start, end] =
        [certificate.validity().not_before, certificate.validity().not_after].map(|time| time.timestamp());
    let days = (end - now.as_second()) / DAY_SECONDS;
    let (health, state) = match now.as_second() {
        now if now > end => (Health::Failing, text!("It has expired.", "它已过期。")),
        now if now < start => (Health::Warning, text!("It is not valid yet.", "它尚未生效。")),
        _ => (
            if days < SOON_DAYS { Health::Warning } else { Health::Healthy },
            text!("Days left: {days}", "剩余 {days} 天"),
        ),
    };
    let until = Timestamp::from_second(end).unwrap_or(Timestamp::MAX).strftime("%Y-%m-%d %H:%M UTC").to_string();
    let facts = vec![
        (Label("Subject", "使用者"), vec![Cell::text(&certificate.subject().to_string())]),
        (Label("Hosts", "域名"), vec![Cell::text(&hosts.collect::<Vec<_>>().join(", "))]),
        (Label("Issuer", "签发者"), vec![Cell::text(&certificate.issuer().to_string())]),
        (Label("Expires", "到期时间"), vec![Cell::Status(health, until.into()), Cell::words(state)]),
    ];
    Ok(Section::facts(Label("Certificate", "证书"), facts))
}
