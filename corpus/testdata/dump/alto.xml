<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v3# http://www.loc.gov/alto/v3/alto-3-0.xsd">
	<Description>
		<MeasurementUnit>pixel</MeasurementUnit>
		<sourceImageInformation>
			<fileName>scan.png</fileName>
		</sourceImageInformation>
		<OCRProcessing ID="OCR_0">
			<ocrProcessingStep>
				<processingSoftware>
					<softwareName>tesseract 5.3.0</softwareName>
				</processingSoftware>
			</ocrProcessingStep>
		</OCRProcessing>
	</Description>
	<Layout>
		<Page WIDTH="1000" HEIGHT="200" PHYSICAL_IMG_NR="0" ID="page_0">
			<PrintSpace HPOS="0" VPOS="0" WIDTH="1000" HEIGHT="200">
				<ComposedBlock ID="cblock_0" HPOS="51" VPOS="70" WIDTH="592" HEIGHT="30">
					<TextBlock ID="block_0" HPOS="51" VPOS="70" WIDTH="592" HEIGHT="30">
						<TextLine ID="line_0" HPOS="51" VPOS="70" WIDTH="592" HEIGHT="30">
							<String ID="string_0" HPOS="51" VPOS="70" WIDTH="50" HEIGHT="23" WC="0.96" CONTENT="The"/><SP WIDTH="10" VPOS="70" HPOS="101"/>
							<String ID="string_1" HPOS="111" VPOS="70" WIDTH="88" HEIGHT="30" WC="0.96" CONTENT="keeper"/><SP WIDTH="10" VPOS="70" HPOS="199"/>
							<String ID="string_2" HPOS="209" VPOS="77" WIDTH="50" HEIGHT="16" WC="0.96" CONTENT="saw"/><SP WIDTH="-4" VPOS="77" HPOS="259"/>
							<String ID="string_3" HPOS="255" VPOS="66" WIDTH="17" HEIGHT="38" WC="0.96" CONTENT="a"/><SP WIDTH="19" VPOS="66" HPOS="272"/>
							<String ID="string_4" HPOS="291" VPOS="70" WIDTH="69" HEIGHT="23" WC="0.96" CONTENT="turtle"/><SP WIDTH="10" VPOS="70" HPOS="360"/>
							<String ID="string_5" HPOS="370" VPOS="77" WIDTH="56" HEIGHT="16" WC="0.96" CONTENT="near"/><SP WIDTH="9" VPOS="77" HPOS="426"/>
							<String ID="string_6" HPOS="435" VPOS="70" WIDTH="39" HEIGHT="23" WC="0.96" CONTENT="the"/><SP WIDTH="11" VPOS="70" HPOS="474"/>
							<String ID="string_7" HPOS="485" VPOS="70" WIDTH="41" HEIGHT="23" WC="0.96" CONTENT="old"/><SP WIDTH="9" VPOS="70" HPOS="526"/>
							<String ID="string_8" HPOS="535" VPOS="70" WIDTH="108" HEIGHT="23" WC="0.96" CONTENT="harbour."/>
						</TextLine>
					</TextBlock>
				</ComposedBlock>
			</PrintSpace>
		</Page>
	</Layout>
</alto>
