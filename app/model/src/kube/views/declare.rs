//! The macro that declares views.

/// Declares a file's views, and a test that holds them against the API's schema.
///
/// `View: Base as [group::Type, …] { method = "key": Type, … }` has the fields of `Base` too, and `*view` is a `Base`.
/// The key is left out where it is the method's name. Each field must be in one of the listed k8s-openapi types: a
/// view lists several if it reads several kinds or versions, and none if k8s-openapi lacks its API.
macro_rules! views {
    ($(
        $(#[$doc:meta])*
        $view:ident $(: $base:ident)? as [$($($api:ident)::+),*] {
            $($(#[$field_doc:meta])* $field:ident $(= $key:literal)?: $type:ty,)*
        }
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default)]
            pub struct $view<'a>(views!(@base $($base)?));

            impl<'a> $view<'a> {
                pub fn of(value: &'a serde_json::Value) -> Self {
                    Self(super::FromJson::from_json(value))
                }

                $(
                    $(#[$field_doc])*
                    pub fn $field(self) -> $type {
                        super::FromJson::from_json(self.lookup(views!(@key $field $($key)?)))
                    }
                )*
            }

            impl<'a> super::FromJson<'a> for $view<'a> {
                fn from_json(value: &'a serde_json::Value) -> Self {
                    Self::of(value)
                }
            }

            impl<'a> std::ops::Deref for $view<'a> {
                type Target = views!(@base $($base)?);

                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }

            #[cfg(test)]
            impl<'a> super::schema::Declared for $view<'a> {
                const SHAPE: super::schema::Shape = super::schema::Shape::View(&super::schema::View {
                    name: stringify!($view),
                    api: &[$(super::schema::round_trip::<super::schema::api::$($api)::+>),*],
                    base: <views!(@base $($base)?) as super::schema::Declared>::SHAPE,
                    fields: &[$(super::schema::Field {
                        method: stringify!($field),
                        key: views!(@key $field $($key)?),
                        shape: <$type as super::schema::Declared>::SHAPE,
                    }),*],
                });
            }
        )*

        #[test]
        fn every_field_is_in_the_api_with_its_type() {
            let faults = [$(super::schema::faults::<$view>()),*].concat();
            assert!(faults.is_empty(), "{faults:#?}");
        }
    };
    (@base) => { super::Json<'a> };
    (@base $base:ident) => { $base<'a> };
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
}
