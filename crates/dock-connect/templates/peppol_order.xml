{% macro tax(rate) -%}
<cbc:ID>{{ rate.category() }}</cbc:ID><cbc:Percent>{{ rate.percent() }}</cbc:Percent><cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme>
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
<Order xmlns="urn:oasis:names:specification:ubl:schema:xsd:Order-2"
       xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
       xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
  <cbc:CustomizationID>urn:fdc:peppol.eu:poacc:trns:order:3</cbc:CustomizationID>
  <cbc:ProfileID>urn:fdc:peppol.eu:poacc:bis:order_only:3</cbc:ProfileID>
  <cbc:ID>{{ order.order_id }}</cbc:ID>
  <cbc:IssueDate>{{ issued_on }}</cbc:IssueDate>
  <cbc:OrderTypeCode>220</cbc:OrderTypeCode>
  {%- if let Some(status) = ended %}
  <cbc:Note>This order has since been {{ status }}. Do not deliver it.</cbc:Note>
  {%- endif %}
  <cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
  {%- if let Some(reference) = self::given(order.markings.reference.as_deref()) %}
  <cbc:CustomerReference>{{ reference }}</cbc:CustomerReference>
  {%- endif %}
  {%- if let Some(cost_centre) = self::given(order.markings.cost_centre.as_deref()) %}
  <cbc:AccountingCost>{{ cost_centre }}</cbc:AccountingCost>
  {%- endif %}
  <cac:ValidityPeriod><cbc:EndDate>{{ order.basket.deliver_on }}</cbc:EndDate></cac:ValidityPeriod>
  {%- if let Some(old) = order.replaces %}
  <cac:OrderDocumentReference><cbc:ID>{{ old }}</cbc:ID></cac:OrderDocumentReference>
  {%- endif %}
  <cac:BuyerCustomerParty>
    <cac:Party>
      <cbc:EndpointID schemeID="{{ buyer.scheme }}">{{ buyer.value }}</cbc:EndpointID>
      <cac:PartyIdentification><cbc:ID>{{ order.kitchen.id }}</cbc:ID></cac:PartyIdentification>
      <cac:PartyLegalEntity><cbc:RegistrationName>{{ order.kitchen.name }}</cbc:RegistrationName></cac:PartyLegalEntity>
    </cac:Party>
  </cac:BuyerCustomerParty>
  <cac:SellerSupplierParty>
    <cac:Party>
      <cbc:EndpointID schemeID="{{ seller.scheme }}">{{ seller.value }}</cbc:EndpointID>
      <cac:PostalAddress><cac:Country><cbc:IdentificationCode>{{ country }}</cbc:IdentificationCode></cac:Country></cac:PostalAddress>
      <cac:PartyLegalEntity><cbc:RegistrationName>{{ seller_name }}</cbc:RegistrationName></cac:PartyLegalEntity>
    </cac:Party>
  </cac:SellerSupplierParty>
  <cac:Delivery>
    <cac:RequestedDeliveryPeriod>
      <cbc:StartDate>{{ order.basket.deliver_on }}</cbc:StartDate>
      <cbc:EndDate>{{ order.basket.deliver_on }}</cbc:EndDate>
    </cac:RequestedDeliveryPeriod>
  </cac:Delivery>
  {%- if self.deposit_cents() > 0 %}
  <cac:AllowanceCharge>
    <cbc:ChargeIndicator>true</cbc:ChargeIndicator>
    <cbc:AllowanceChargeReason>Container deposits</cbc:AllowanceChargeReason>
    <cbc:Amount currencyID="EUR">{{ self::amount(self.deposit_cents()) }}</cbc:Amount>
    <cac:TaxCategory><cbc:ID>O</cbc:ID><cac:TaxScheme><cbc:ID>VAT</cbc:ID></cac:TaxScheme></cac:TaxCategory>
  </cac:AllowanceCharge>
  {%- endif %}
  {%- for (rate, cents) in self.fee_by_rate() %}
  <cac:AllowanceCharge>
    <cbc:ChargeIndicator>true</cbc:ChargeIndicator>
    <cbc:AllowanceChargeReasonCode>DL</cbc:AllowanceChargeReasonCode>
    <cbc:AllowanceChargeReason>Delivery fee</cbc:AllowanceChargeReason>
    <cbc:Amount currencyID="EUR">{{ self::amount(cents) }}</cbc:Amount>
    {%- if let Some(rate) = rate %}
    <cac:TaxCategory>{% call tax(rate) %}{% endcall %}</cac:TaxCategory>
    {%- endif %}
  </cac:AllowanceCharge>
  {%- endfor %}
  <cac:TaxTotal><cbc:TaxAmount currencyID="EUR">{{ self::amount(self.vat_cents()) }}</cbc:TaxAmount></cac:TaxTotal>
  <cac:AnticipatedMonetaryTotal>
    <cbc:LineExtensionAmount currencyID="EUR">{{ self::amount(self.goods_cents()) }}</cbc:LineExtensionAmount>
    <cbc:TaxExclusiveAmount currencyID="EUR">{{ self::amount(order.basket.total_cents) }}</cbc:TaxExclusiveAmount>
    <cbc:TaxInclusiveAmount currencyID="EUR">{{ self::amount(self.payable_cents()) }}</cbc:TaxInclusiveAmount>
    <cbc:ChargeTotalAmount currencyID="EUR">{{ self::amount(order.basket.total_cents - self.goods_cents()) }}</cbc:ChargeTotalAmount>
    <cbc:PayableAmount currencyID="EUR">{{ self::amount(self.payable_cents()) }}</cbc:PayableAmount>
  </cac:AnticipatedMonetaryTotal>
  {%- for line in order.basket.lines %}
  <cac:OrderLine>
    {%- if line.estimated %}
    <cbc:Note>Priced at a nominal weight, and settled at the delivered weight.</cbc:Note>
    {%- endif %}
    <cac:LineItem>
      <cbc:ID>{{ loop.index }}</cbc:ID>
      <cbc:Quantity unitCode="XPK">{{ line.quantity }}</cbc:Quantity>
      <cbc:LineExtensionAmount currencyID="EUR">{{ self::amount(line.line_total_cents) }}</cbc:LineExtensionAmount>
      <cac:Price><cbc:PriceAmount currencyID="EUR">{{ self::amount(line.unit_price_cents) }}</cbc:PriceAmount></cac:Price>
      <cac:Item>
        {%- if !line.pack_size.is_empty() %}
        <cbc:Description>{{ line.pack_size }}</cbc:Description>
        {%- endif %}
        <cbc:Name>{{ line.name }}</cbc:Name>
        <cac:SellersItemIdentification><cbc:ID>{{ line.product_id }}</cbc:ID></cac:SellersItemIdentification>
        <cac:ClassifiedTaxCategory>{% call tax(line.tax_rate_pct) %}{% endcall %}</cac:ClassifiedTaxCategory>
      </cac:Item>
    </cac:LineItem>
  </cac:OrderLine>
  {%- endfor %}
</Order>
