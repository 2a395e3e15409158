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

#[test]
fn only_whole_days_count_as_left() {
    // Valid from 2027-01-03 to 2027-02-02, each at 03:10:05.
    const PEM: &[u8] = b"-----BEGIN CERTIFICATE-----
MIHyMIGloAMCAQICFCtFmIfcPjO393y+ApP8AxbBjv56MAUGAytlcDAPMQ0wCwYD
VQQDDARzaG9wMB4XDTI3MDEwMzAzMTAwNVoXDTI3MDIwMjAzMTAwNVowDzENMAsG
A1UEAwwEc2hvcDAqMAUGAytlcAMhAP/WHiUBKIFnscN/AjcQZmb2zgtZkDCztNd/
H7yR+zMzoxMwETAPBgNVHRMBAf8EBTADAQH/MAUGAytlcANBAB1fYHE9MBwrwRQ1
qehR0I2KTUUtOp/T3ft6gFWUBpOQrTTTKE1khJ5UgJ7AlC3oX1OmyUuGtClJAW09
yWxFIQw=
-----END CERTIFICATE-----
";
    let cases = [
        ("2027-01-03T03:10:04Z", Health::Warning, "It is not valid yet."),
        ("2027-01-19T03:10:05Z", Health::Healthy, "Days left: 14"),
        ("2027-01-19T03:10:06Z", Health::Warning, "Days left: 13"),
        ("2027-02-02T03:10:06Z", Health::Failing, "It has expired."),
    ];
    for (now, health, words) in cases {
        let section = describe(PEM, now.parse().unwrap()).unwrap();
        let [.., Cell::Status(found, _), Cell::Words(said)] = &section.rows.last().unwrap()[..] else {
            panic!("{section:?}")
        };
        assert_eq!((*found, &*said.en), (health, words));
    }
}
